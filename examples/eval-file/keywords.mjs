// A `command` provider: it reads the request from standard input, and prints the answer.
import { text } from 'node:stream/consumers';

const { messages } = JSON.parse(await text(process.stdin));
const ticket = messages.at(-1).parts[0].text;

const RULES = { billing: /charge|refund|invoice/i, delivery: /parcel|ship|late/i };
const [team = 'repairs'] = Object.entries(RULES).find(([, words]) => words.test(ticket)) ?? [];
console.log(JSON.stringify({ team }));
