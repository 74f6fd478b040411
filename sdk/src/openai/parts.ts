/** A message in the form of OpenTelemetry's GenAI conventions. */
export interface ConventionMessage {
  role: string;
  name?: string | undefined;
  parts: object[];
  finish_reason?: string | undefined;
}

export function imagePart(url: string): object {
  return blobOf('image', url) ?? { type: 'uri', modality: 'image', uri: url };
}

export function documentPart(data: string): object {
  return blobOf('document', data) ?? { type: 'blob', modality: 'document', content: data };
}

function blobOf(modality: string, url: string): object | undefined {
  const header = /^data:([^;,]*)(?:;[^,]*)?;base64,/.exec(url);
  return header ? { type: 'blob', modality, mime_type: header[1], content: url.slice(header[0].length) } : undefined;
}
