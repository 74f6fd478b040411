import { extname } from 'node:path';
import { placeInput } from '../../engine/prompt-target.ts';
import { namesIn } from '../../engine/template.ts';
import { liesInside, MEDIA_TYPES, type MediaKind, realPath } from '../../formats/evals/media.ts';
import { placeOf } from '../../formats/evals/problems.ts';
import type { Message } from '../../formats/evals/schema.ts';
import type { SuiteCase, Variant } from '../../formats/evals/suite.ts';
import { renderTemplate, TemplateError } from '../../formats/python/template.ts';
import type { JsonObject } from '../../lib/json.ts';
import { type Message as ChatMessage, textOf } from '../../lib/messages.ts';
import type { Part, StoredMessage } from '../store/schemas.ts';
import { hashFile, isFile } from './file-hashes.ts';

/** Fails one cell. The message may quote the case. */
export class RenderError extends Error {
  override readonly name = 'RenderError';
}

export type PartTemplate = [kind: 'text' | MediaKind, source: string];

export const partsOf = ({ content }: Message): PartTemplate[] =>
  typeof content === 'string' ? [['text', content]] : content.flatMap((part) => Object.entries(part) as PartTemplate[]);

export const namesUsedBy = (messages: Message[]): string[] =>
  messages.flatMap(partsOf).flatMap(([, source]) => namesIn(source));

const asItIs = (message: ChatMessage): StoredMessage => ({
  role: message.role,
  parts: [{ type: 'text', text: textOf(message) }],
});

/** Fills prompts from cases. It hashes each attachment once. */
export class Renderer {
  readonly #directory: string;
  readonly #hashes = new Map<string, string>();

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** Throws a RenderError. */
  render({ messages }: Variant, testCase: SuiteCase): StoredMessage[] {
    if (testCase.messages) return testCase.messages.map(asItIs);
    const { input, vars, files } = testCase;
    const { variables, following = [] } =
      input === undefined ? {} : placeInput(input, namesUsedBy(messages).includes('input'));
    if ('files' in vars)
      throw new RenderError('A variable cannot be called "files", which is the name of the attachments.');
    const values = { ...vars, ...variables, files };
    const filled = messages.map((message, index) => {
      try {
        return { role: message.role, parts: partsOf(message).map((part) => this.#fill(part, values, files)) };
      } catch (error) {
        if (!(error instanceof TemplateError || error instanceof RenderError)) throw error;
        throw new RenderError(`Message ${index + 1} (${message.role}): ${error.message}.`);
      }
    });
    return [...filled, ...(following as ChatMessage[]).map(asItIs)];
  }

  /** Nothing for a file that is not there. */
  hashOf(path: string): string | undefined {
    if (!this.#hashes.has(path) && isFile(path)) {
      try {
        this.#hashes.set(path, hashFile(path));
      } catch {
        return undefined;
      }
    }
    return this.#hashes.get(path);
  }

  #fill([type, template]: PartTemplate, values: JsonObject, files: SuiteCase['files']): Part {
    const text = renderTemplate(template, values);
    if (type === 'text') return { type, text };
    const source = realPath(this.#directory, text);
    // A variable is a dataset's data, and must not choose any file of this machine to be sent.
    if (text !== template && !Object.values(files).includes(text) && !liesInside(this.#directory, source))
      throw new RenderError(`the ${type} ${text} comes from a variable, and lies outside ${placeOf(this.#directory)}`);
    const types: Record<string, string> = MEDIA_TYPES[type];
    const media_type = types[extname(source).slice(1).toLowerCase()];
    if (typeof media_type !== 'string')
      throw new RenderError(`the ${type} ${placeOf(source)} must end in one of: ${Object.keys(types).join(', ')}`);
    const sha256 = this.hashOf(source);
    if (!sha256) throw new RenderError(`the ${type} ${placeOf(source)} is not there, or cannot be read`);
    return { type, media_type, sha256, source };
  }
}
