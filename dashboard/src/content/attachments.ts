import { isJsonObject, type Json, type JsonObject } from '../lib/json.ts';

/** A file that came inside a trace. */
export interface Attached {
  mediaType: string;
  base64: string;
  name?: string;
}

const DATA_URL = /^data:([\w.+-]+\/[\w.+-]+)(?:;[\w-]+=[\w.-]+)*;base64,/i;
const NOT_BASE64 = /[^\w+/=\r\n-]/;

const textOf = (...values: (Json | undefined)[]): string | undefined =>
  values.find((value) => typeof value === 'string');

export function readDataUrl(text: string): Attached | undefined {
  const [start, mediaType] = DATA_URL.exec(text.slice(0, 200)) ?? [];
  if (!start || !mediaType) return undefined;
  const base64 = text.slice(start.length);
  return NOT_BASE64.test(base64) ? undefined : { mediaType: mediaType.toLowerCase(), base64 };
}

/** Sound, video or a document in a message, as OpenAI, Anthropic, GenAI and the AI SDK each write it. */
export function attachmentOf(part: JsonObject): Attached | undefined {
  const source = [part.input_audio, part.file, part.source].find(isJsonObject) ?? part;
  const data = textOf(source.file_data, source.data, source.content, source.url, source.uri);
  if (data === undefined || source.type === 'text') return undefined;
  const name = textOf(source.filename, part.title);
  const inUrl = readDataUrl(data);
  if (inUrl) return { ...inUrl, name };
  const sound = part.input_audio ? `audio/${textOf(source.format)}` : undefined;
  const mediaType = textOf(source.media_type, source.mime_type, source.mediaType, source.mimeType, sound);
  return mediaType && !NOT_BASE64.test(data) ? { mediaType, base64: data, name } : undefined;
}
