import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** Soft, so that one run names every screen at fault. */
export async function expectAccessible(page, screen) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
  expect.soft(faults, screen).toEqual([]);
  expect.soft(await page.evaluate('document.documentElement.scrollWidth'), screen).toBe(page.viewportSize().width);
}
