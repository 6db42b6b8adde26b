export async function publish(_args: string[], _options: unknown): Promise<void> {}
