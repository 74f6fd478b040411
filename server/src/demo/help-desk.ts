// Written for the demo. No article, order or customer is real.

export interface Article {
  id: string;
  content: string;
}

export const ARTICLES: readonly Article[] = [
  { id: 'returns-general', content: 'You can return most items within 14 days, in the original box.' },
  { id: 'returns-hygiene', content: 'For hygiene, earphones with a broken seal are exchanged only if faulty.' },
  { id: 'refund-timing', content: 'A refund reaches your card within 5 working days after the return arrives.' },
  { id: 'delivery-times', content: 'An order arrives within 3 working days, and you can follow it in the app.' },
  { id: 'delivery-address', content: 'You can change the delivery address of an order until it is packed.' },
];

export const ORDERS: Record<string, { status: string; hub: string; daysLeft: number }> = {
  'DH-77120': { status: 'in transit', hub: 'Thủ Đức', daysLeft: 2 },
  'DH-80431': { status: 'packed', hub: 'Long Biên', daysLeft: 3 },
};

export interface Question {
  text: string;
  /** Why the simulated customer dislikes the answer. Without it, they like the last answer of their chat. */
  complaint?: string;
}

export const CHATS: readonly { userId: string; questions: Question[] }[] = [
  {
    userId: 'simulated-customer-1',
    questions: [
      { text: 'Can I change the delivery address?' },
      { text: 'Where is order DH-99999?', complaint: 'Simulated: it could not find my order.' },
    ],
  },
  { userId: 'simulated-customer-2', questions: [{ text: 'When does order DH-80431 arrive?' }] },
  {
    userId: 'simulated-customer-2',
    questions: [
      { text: 'Where is order DH-77120, and when does it arrive?' },
      {
        // The search finds no "headphones", so it misses the article on earphones.
        text: 'Can I return opened headphones?',
        complaint: 'Simulated: the shop then refused, because the seal was broken.',
      },
      { text: 'How many days until a refund reaches my card?' },
    ],
  },
];
