import { Environment } from 'minijinja-js';
import { GoldtraceError } from '../errors.ts';
import { fill, strictly, TemplateError } from './jinja.ts';

export function fillTemplate(promptName: string, source: string, values: unknown): string {
  try {
    return strictly(new Environment(), (environment) => fill(environment, source, values));
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    throw error.variable === undefined
      ? new GoldtraceError('invalid_template', `The prompt "${promptName}" failed: ${error.message}`)
      : new GoldtraceError('missing_variable', `The prompt "${promptName}" has ${error.message}.`);
  }
}
