import type { ImportRequest } from './api.ts';

/** The server's limit. A larger choice could exhaust the tab before the server saw it. */
const MAX_MIB = 64;

export interface Upload extends Pick<ImportRequest, 'files' | 'format'> {
  name: string;
}

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** Sends bytes, so that the server alone decides what is text. Of a folder's other files it needs only the names. */
export async function readUpload(chosen: File[], isFolder: boolean): Promise<Upload> {
  const isRead = ({ name }: File): boolean => !isFolder || /\.json$/i.test(name);
  if (chosen.filter(isRead).reduce((sum, { size }) => sum + size, 0) > MAX_MIB * 2 ** 20)
    throw new Error(`An import takes at most ${MAX_MIB} MiB. Split it up.`);
  const nameOf = ({ name, webkitRelativePath }: File): string => webkitRelativePath.replace(/^[^/]*\//, '') || name;
  const files: Upload['files'] = [];
  for (const file of chosen.toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1)))
    files.push({ name: nameOf(file), base64: isRead(file) ? await toBase64(file) : '' });
  const name = (isFolder ? chosen[0]?.webkitRelativePath.split('/')[0] : chosen[0]?.name) ?? '';
  return { name, files, format: isFolder ? 'folder' : undefined };
}
