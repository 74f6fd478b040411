import { z } from 'zod';
import { type ApiClient, apiPath } from '../../client/api-client.ts';
import type { Agreement, JudgeSummary } from '../../judges/schemas.ts';
import { Name } from '../../lib/schemas.ts';
import { pick, snip } from '../brevity.ts';
import { defineTool, type Tool } from '../tool.ts';
import { PAGING, readPage, withQuery } from './requests.ts';

export const judgeTools = (api: ApiClient): Tool[] => [
  defineTool({
    name: 'list_judges',
    description: "The server's judges, each with its criterion and how far it can be trusted.",
    effect: 'reads',
    takes: PAGING,
    answer: (query) =>
      readPage<JudgeSummary>(api, '/api/judges', query, (judge) => ({
        ...pick(judge, 'name', 'version', 'model'),
        criterion: snip(judge.criterion, 'see the dashboard'),
        trust: judge.trust.summary,
      })),
  }),

  defineTool({
    name: 'get_judge_agreement',
    description: "How well a judge agrees with people's labels. fp counts outputs that people failed and it passed.",
    effect: 'reads',
    takes: { judge: Name, version: z.int().min(1).optional().describe('By default the current one') },
    async answer({ judge, version }) {
      const path = withQuery(apiPath`/api/judges/${judge}/agreement`, { version });
      const agreement = await api.call<Agreement>('GET', path);
      const { reserved, bySelection, byMonth, byVersion, betweenPeople, ...current } = agreement;
      return current;
    },
  }),
];
