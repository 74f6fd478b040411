import { session } from '../app/session.svelte.ts';
import { CaseForm } from '../cases/case-form.svelte.ts';
import type { CaseDraft, Promotion } from './api.ts';

/** A case's fields, and the choices that only a promotion has. */
export class PromotionForm {
  readonly draft: CaseDraft;
  fields: CaseForm;
  answer: CaseDraft['answer'];
  context: 'freeze' | 'retrieve';
  contextVariable: string;

  constructor(draft: CaseDraft, answer = draft.answer) {
    this.draft = draft;
    this.fields = $state.raw(new CaseForm(draft));
    this.answer = $state(answer);
    this.context = $state(draft.context?.frozen ? 'freeze' : 'retrieve');
    this.contextVariable = $state(draft.context?.variable ?? '');
  }

  /** Throws a message for the user if a field is unreadable. */
  read(dataset: string): Promotion {
    const { answer, context } = this;
    const contextVariable = this.contextVariable.trim() || undefined;
    return { dataset, weight: 1, ...this.fields.read(), answer, context, contextVariable };
  }
}

// Plain maps, since nothing is drawn from them. They go with the session, so the next person finds nothing.
const bySession = new WeakMap<object, Record<number, Map<string, PromotionForm>>>();

/** The forms that were opened in this project, by trace id, so that moving away and back loses nothing. */
export function openForms(): Map<string, PromotionForm> {
  const owner = session.current ?? {};
  const projects = bySession.get(owner) ?? {};
  bySession.set(owner, projects);
  // eslint-disable-next-line svelte/prefer-svelte-reactivity
  return (projects[session.projectId] ??= new Map());
}
