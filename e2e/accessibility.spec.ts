import { expect } from '@playwright/test';
import { expectAccessible } from './accessible.ts';
import { press, replayOf, test } from './page.ts';

for (const colorScheme of ['light', 'dark']) {
  for (const width of [1280, 390]) {
    test(`every view is accessible and fits at ${width} px, ${colorScheme}`, async ({ page, open }) => {
      // Without motion, no colour is measured halfway through a fade.
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      await page.setViewportSize({ width, height: 1400 });
      await open(replayOf('d3e0', '--with-files'), '#step=20');
      await expect(page.locator('.syntax-keyword').first()).toBeVisible();
      await expectAccessible(page, 'Replay');

      await press(page, '1');
      await expect(page.getByRole('region', { name: 'Asked' })).toBeVisible();
      await expectAccessible(page, 'Overview');

      await press(page, '3');
      await expect(page.locator('.hunk .syntax-keyword').first()).toBeVisible();
      await expectAccessible(page, 'Changes');
      if (width > 720) {
        await page.getByRole('button', { name: 'Side by side', pressed: false }).click();
        await expect(page.getByRole('button', { name: 'Side by side', pressed: true })).toBeVisible();
        await expectAccessible(page, 'Side by side');
      }
      await page.getByRole('button', { name: 'By step' }).first().click();
      await expect(page.getByRole('region', { name: /^The whole of/ })).toBeVisible();
      await expectAccessible(page, 'A file by step');

      await press(page, '4');
      await page.getByRole('button', { name: 'Show the figures' }).click();
      await expectAccessible(page, 'Insights');

      await press(page, '?');
      await expect(page.getByRole('dialog', { name: 'Keys' })).toBeVisible();
      await expectAccessible(page, 'Help');
    });
  }
}
