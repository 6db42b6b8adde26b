/** A quick 53-bit hash, for telling texts apart. It is no defence against someone who wants two to collide. */
export function hashOf(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul((high ^ (high >>> 15)) + unit, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Equal for a prompt in a session and in an input history, which spaces it differently. */
export const promptHash = (text: string): number => hashOf(text.replace(/\s+/g, ''));
