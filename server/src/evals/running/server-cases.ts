import { ApiClient, apiPath } from '../../client/api-client.ts';
import type { Dataset } from '../../datasets/schemas.ts';
import { caseMaker } from '../../formats/evals/case.ts';
import { FolderCase } from '../../formats/evals/case-files.ts';
import { faultAt, parseAt } from '../../formats/evals/problems.ts';
import type { SuiteCase } from '../../formats/evals/suite.ts';
import { parsePythonJson } from '../../formats/python/json.ts';

const TIMEOUT_MS = 10 * 60_000;

/** The dev cases of a dataset, as of one revision, with the variables and the output schema that it gives them all. */
export async function fetchDevCases(name: string, directory: string, env: NodeJS.ProcessEnv): Promise<SuiteCase[]> {
  const api = ApiClient.fromEnvironment(env, { timeoutMs: TIMEOUT_MS });
  const path = apiPath`/api/datasets/${name}`;
  const { variables, outputSchema, textField } = await api.call<Dataset>('GET', path);
  const lines = (await api.download(`${path}/export?format=jsonl`)).toString().split('\n').filter(Boolean);
  if (!lines.length) throw faultAt(`The dataset "${name}"`, 'It has no dev cases.');

  const make = caseMaker({ directory });
  const checking = { outputSchema, textField };
  return lines.map((line, index) => {
    const where = (): string => `The dataset "${name}", case ${index + 1}`;
    const fields = parseAt(FolderCase, parsePythonJson(line), where);
    return { ...make({ ...fields, vars: { ...variables, ...fields.vars } }, where), checking };
  });
}
