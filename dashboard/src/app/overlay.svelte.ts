/** Which of the shell's own dialogs is open. */
export const overlay: { open?: 'palette' | 'keys' } = $state({});
