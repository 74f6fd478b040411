import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export const MEDIA_TYPES = {
  image: { png: 'image/png', jpg: 'image/jpeg', jpeg: 'image/jpeg', gif: 'image/gif', webp: 'image/webp' },
  file: { pdf: 'application/pdf' },
  audio: {
    mp3: 'audio/mpeg',
    wav: 'audio/wav',
    ogg: 'audio/ogg',
    flac: 'audio/flac',
    m4a: 'audio/mp4',
    aac: 'audio/aac',
  },
  video: { mp4: 'video/mp4', mov: 'video/quicktime', webm: 'video/webm' },
};
export type MediaKind = keyof typeof MEDIA_TYPES;

/** With every link followed, as far as the path exists. */
export function realPath(folder: string, path = ''): string {
  const whole = resolve(folder, path);
  try {
    return realpathSync.native(whole);
  } catch {
    return dirname(whole) === whole ? whole : join(realPath(dirname(whole)), basename(whole));
  }
}

/** `path` is a real path. */
export function liesInside(folder: string, path: string): boolean {
  const way = relative(realPath(folder), path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
