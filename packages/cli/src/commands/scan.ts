export async function scan(_args: string[], _options: unknown): Promise<void> {}
