import { documentPart, imagePart, type ConventionMessage } from '../parts.ts';
import type { ContentPart, Message } from './wire.ts';

export function convertMessage(message: Message, finishReason?: string): ConventionMessage {
  return {
    role: message.role ?? 'assistant',
    name: message.name,
    parts: partsOf(message),
    finish_reason: finishReason,
  };
}

function partsOf(message: Message): object[] {
  const { role, content } = message;
  if (role === 'tool' || role === 'function') {
    return [{ type: 'tool_call_response', id: message.tool_call_id, response: content }];
  }

  const parts: object[] = Array.isArray(content)
    ? content.map(convertPart)
    : content
      ? [{ type: 'text', content }]
      : [];
  if (message.audio?.transcript) parts.push({ type: 'text', content: message.audio.transcript });
  if (message.refusal) parts.push({ type: 'refusal', content: message.refusal });
  // Arguments stay the text that the model wrote: it may be cut off, and parsing would round long integers.
  for (const { id, function: call, custom } of message.tool_calls ?? []) {
    parts.push({ type: 'tool_call', id, name: (call ?? custom)?.name, arguments: call?.arguments ?? custom?.input });
  }
  if (message.function_call) {
    parts.push({ type: 'tool_call', name: message.function_call.name, arguments: message.function_call.arguments });
  }
  return parts;
}

function convertPart(part: ContentPart): object {
  const { type, image_url: image, input_audio: audio, file } = part;
  if (type === 'text') return { type, content: part.text };
  if (type === 'refusal') return { type, content: part.refusal };
  if (image?.url) return imagePart(image.url);
  if (audio) {
    const mimeType = audio.format === 'mp3' ? 'audio/mpeg' : `audio/${audio.format}`;
    return { type: 'blob', modality: 'audio', mime_type: mimeType, content: audio.data };
  }
  if (file?.file_data) return documentPart(file.file_data);
  // The convention allows parts of any other type.
  return part;
}
