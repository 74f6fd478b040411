import { CaseForm } from '../cases/case-form.svelte.ts';
import type { CaseDraft, Promotion, RubricDraft } from './api.ts';

type OfCase = Pick<CaseForm, 'input' | 'inputFormat' | 'variables' | 'expectations' | 'tags' | 'split'>;
type OfPromotion = Pick<PromotionForm, 'answer' | 'context' | 'contextVariable' | 'drafted'>;

/** The fields that the reviewer has changed. */
export interface Typed {
  ofCase?: Partial<OfCase>;
  ofPromotion?: Partial<OfPromotion>;
}

/** A case's fields, and the choices that only a promotion has. */
export class PromotionForm {
  readonly draft: CaseDraft;
  fields: CaseForm;
  answer: CaseDraft['answer'];
  context: 'freeze' | 'retrieve';
  contextVariable: string;
  /** The model's rubric, until the reviewer accepts or discards it. */
  drafted: RubricDraft | null = $state.raw(null);
  readonly #untouched: Required<Typed>;

  constructor(draft: CaseDraft, answer = draft.answer, typed: Typed = {}) {
    this.draft = draft;
    this.fields = $state.raw(new CaseForm(draft));
    this.answer = $state(answer);
    this.context = $state(draft.context?.frozen ? 'freeze' : 'retrieve');
    this.contextVariable = $state(draft.context?.variable ?? '');
    this.#untouched = this.#values();
    Object.assign(this.fields, typed.ofCase);
    Object.assign(this, typed.ofPromotion);
  }

  #values(): Required<Typed> {
    const { input, inputFormat, variables, expectations, tags, split } = this.fields;
    const { answer, context, contextVariable, drafted } = this;
    return {
      ofCase: { input, inputFormat, variables, expectations: { ...expectations }, tags, split },
      ofPromotion: { answer, context, contextVariable, drafted },
    };
  }

  get typed(): Typed {
    const values = this.#values();
    const parts = (['ofCase', 'ofPromotion'] as const).flatMap((part) => {
      const changed = Object.entries(values[part]).filter(
        ([name, value]) => JSON.stringify(value) !== JSON.stringify(Reflect.get(this.#untouched[part], name)),
      );
      return changed.length ? [[part, Object.fromEntries(changed)] as const] : [];
    });
    return Object.fromEntries(parts);
  }

  /** Throws a message for the user if a field is unreadable. */
  read(dataset: string): Promotion {
    const { answer, context } = this;
    const contextVariable = this.contextVariable.trim() || undefined;
    return { dataset, weight: 1, ...this.fields.read(), answer, context, contextVariable };
  }
}
