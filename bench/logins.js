// Measures how the time of masking grows with the number of logins, on texts of one size.
const LINES = 20_000;

/** `redact` is the privacy package's, and `holding` makes the sessions that hold a text. */
export function measureLogins(redact, holding) {
  const time = (logins) => {
    const login = (line) => `u${((line % logins) * 7919 + 100_000).toString(36)}x`;
    const lines = Array.from({ length: LINES }, (_, line) => `/home/${login(line)}/.cache/${line} is in use\n`);
    const sessions = holding(lines.join(''));
    const runs = Array.from({ length: 5 }, () => {
      const start = performance.now();
      redact(sessions);
      return performance.now() - start;
    });
    return Math.min(...runs);
  };
  const few = time(20);
  for (const logins of [200, 2000]) {
    const many = time(logins);
    console.log(`${logins} logins: ${Math.round(many)} ms, ${(many / few).toFixed(1)} times as long as 20`);
  }
}
