import { describe, expect, test } from 'vitest';
import { type ImageLimits, refusalOf } from './image-limits.ts';

/** Each is five pixels by three. */
const IMAGES = [
  [
    'PNG',
    'image/png',
    'iVBORw0KGgoAAAANSUhEUgAAAAUAAAADCAYAAABbNsX4AAAAHUlEQVR4AWzIwQkAAACCQGn/nesfCn4uhf5BUhwAAAD//ybXvt4AAAAGSURBVAMADEwJ/Zf6lZoAAAAASUVORK5CYII=',
  ],
  [
    'JPEG',
    'image/jpeg',
    '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAFA3PEY8MlBGQUZaVVBfeMiCeG5uePWvuZHI////////////////////////////////////////////////////2wBDAVVaWnhpeOuCguv/////////////////////////////////////////////////////////////////////////wAARCAADAAUDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAP/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFQEBAQAAAAAAAAAAAAAAAAAAAwT/xAAUEQEAAAAAAAAAAAAAAAAAAAAA/9oADAMBAAIRAxEAPwCQA1j/2Q==',
  ],
  ['GIF', 'image/gif', 'R0lGODlhBQADAIAAAP8AAAAA/yH5BAAAAAAALAAAAAABAAEAAAICRAEAOw=='],
  [
    'lossy WebP',
    'image/webp',
    'UklGRjgAAABXRUJQVlA4ICwAAACQAQCdASoFAAMAAsBMJaACdLoAA5gA/u5DH+5sc4twV/9tD/9aH/60P+lAAA==',
  ],
  ['lossless WebP', 'image/webp', 'UklGRhwAAABXRUJQVlA4TA8AAAAvBIAAAAcQ/Y/+ByKi/wEA'],
  [
    'extended WebP',
    'image/webp',
    'UklGRkoAAABXRUJQVlA4WAoAAAAAAAAABAAAAgAAVlA4ICwAAACQAQCdASoFAAMAAsBMJaACdLoAA5gA/u5DH+5sc4twV/9tD/9aH/60P+lAAA==',
  ],
];
const TWO_FRAMES = 'R0lGODlhBQADAIAAAP8AAAAA/yH5BAAAAAAALAAAAAABAAEAAAICRAEAIfkEAAAAAAAsAAAAAAEAAQAAAgJEAQA7';
const ANY: ImageLimits = { megabytes: 1, totalMegabytes: 1, gifs: 'all' };

describe.each(IMAGES)('a %s', (_, mediaType, data) => {
  test('is refused only beyond the limit on a side', () => {
    expect(refusalOf({ mediaType, data }, { ...ANY, pixelsPerSide: 5 })).toBeNull();
    expect(refusalOf({ mediaType, data }, { ...ANY, pixelsPerSide: 4 })).toContain('5×3 pixels');
  });

  test('is refused wherever it is cut', () => {
    const bytes = Buffer.from(data, 'base64');
    for (let length = 0; length < bytes.length; length++)
      expect(refusalOf({ mediaType, data: bytes.toString('base64', 0, length) }, ANY)).toContain('cut short');
  });
});

test('an API may take every GIF, only still ones, or none', () => {
  const still = IMAGES.find(([name]) => name === 'GIF')[2];
  const taken = (gifs) =>
    [still, TWO_FRAMES].map((data) => !refusalOf({ mediaType: 'image/gif', data }, { ...ANY, gifs }));
  expect(['all', 'still', 'none'].map(taken)).toEqual([
    [true, true],
    [true, false],
    [false, false],
  ]);
});

test('an image of too many bytes is refused', () => {
  expect(refusalOf({ mediaType: 'image/png', data: 'A'.repeat(1_100_000) }, ANY)).toContain('limit of 1 MB');
});
