import type { Image } from '@vibe-replay/model';
import { factsOf } from './image-facts.ts';

/** What a model's API takes. An image that it refuses would fail every later request too. */
export interface ImageLimits {
  /** Of one image, as base64. */
  megabytes: number;
  /** Of all the images that are sent, with room left for text. */
  totalMegabytes: number;
  pixelsPerSide?: number;
  gifs: 'all' | 'still' | 'none';
}

export const MEGABYTE = 1024 * 1024;

/** The words that stand in for an image which the API would refuse. Null if it takes this one. */
export function refusalOf(image: Image, { megabytes, pixelsPerSide = Infinity, gifs }: ImageLimits): string | null {
  if (image.data.length > megabytes * MEGABYTE) return `An image over the API’s limit of ${megabytes} MB was left out.`;
  const facts = factsOf(image);
  if (!facts) return 'An image that is cut short or damaged was left out.';
  const { width, height, isAnimated } = facts;
  if (Math.max(width, height) > pixelsPerSide)
    return `An image of ${width}×${height} pixels, over the API’s limit of ${pixelsPerSide} a side, was left out.`;
  if (image.mediaType === 'image/gif' && (gifs === 'none' || (gifs === 'still' && isAnimated)))
    return `${isAnimated ? 'An animated' : 'A'} GIF, which the API may refuse, was left out.`;
  return null;
}

export const dataUrlOf = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`;
