// Stands in for each icon, so that tests can read the dashboard's route table without compiling Svelte.
export default null;
