export async function exportSite(_args: string[], _options: unknown): Promise<void> {}
