import type { JudgeVersion } from './api.ts';

export const KINDS: Record<JudgeVersion['kind'], { label: string; hint: string }> = {
  chat: { label: 'Chat model', hint: 'It gives its reasoning, and then a pass or a fail.' },
  probability: {
    label: 'Probability',
    hint: "A decision model: Jev, or OpenAI's decisions endpoint. It gives no reasoning, and passes from 50%.",
  },
};

export const criterionOf = ({ criterion }: JudgeVersion): string =>
  criterion ?? "Each case's one-off rubric. They share one table of agreement.";
