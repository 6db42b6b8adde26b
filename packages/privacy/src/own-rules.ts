/** What the user adds to the built-in rules, and takes from them. */
export interface OwnRules {
  literals: string[];
  patterns: string[];
  exceptions: string[];
}

export const NO_OWN_RULES: OwnRules = { literals: [], patterns: [], exceptions: [] };
