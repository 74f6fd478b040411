const tasks = new Set<() => void>();

/** Includes the tasks that these add: the event comes again only if one of them starts some work. */
function runTasks(): void {
  for (const task of tasks) {
    cancelBeforeExit(task);
    task();
  }
}

/** Runs `task` once, when the process has nothing else to do. All clients share one listener. */
export function runBeforeExit(task: () => void): void {
  if (tasks.size === 0) process.on('beforeExit', runTasks);
  tasks.add(task);
}

export function cancelBeforeExit(task: () => void): void {
  if (tasks.delete(task) && tasks.size === 0) process.off('beforeExit', runTasks);
}
