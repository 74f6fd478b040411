/** The colours are the dashboard's. A report is one file, so it cannot link to them. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --canvas: light-dark(#faf9f7, #131211);
  --surface: light-dark(#ffffff, #1b1a18);
  --sunken: light-dark(#f6f5f2, #232220);
  --border: 1px solid light-dark(#e6e3dc, #2e2c29);
  --text: light-dark(#1e1c18, #eeece7);
  --muted: light-dark(#67635a, #a6a298);
  --accent: light-dark(#825a00, #f2c45e);
  --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', monospace;
}
.pass { --tone: light-dark(#17703f, #67d293); --soft: light-dark(#e8f5ec, #14291d); }
.fail, .error { --tone: light-dark(#b8281f, #ff9288); --soft: light-dark(#fdeeec, #331a18); }
.skipped, .notice { --tone: light-dark(#a04a05, #f7a966); --soft: light-dark(#fef1e4, #312013); }
* { box-sizing: border-box; }
body { margin: 0; background: var(--canvas); color: var(--text); font: 14px/1.5 system-ui, sans-serif; }
main { max-width: 68rem; margin: 0 auto; padding: 2rem 1rem 4rem; overflow-wrap: anywhere; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
h1 { margin: 0; font-size: 1.375rem; }
h2 { margin: 2rem 0 0.5rem; font-size: 1.0625rem; }
h3 { margin: 0; font-size: 1em; }
p { margin: 0.5rem 0; }
header { margin-bottom: 1rem; }
header p { margin: 0.125rem 0; }
.brand { color: var(--accent); font-weight: 600; }
.note, dt, th { color: var(--muted); font-size: 0.8125rem; font-weight: 400; }
.notice { padding: 0.5rem 0.75rem; border-radius: 7px; background: var(--soft); color: var(--tone); }
.badge { padding: 0.0625rem 0.5rem; border-radius: 1rem; background: var(--soft); color: var(--tone);
  font-size: 0.75rem; font-weight: 600; white-space: nowrap; }
.toned { color: var(--tone); font-weight: 600; }
.row { display: flex; flex-wrap: wrap; gap: 0.25rem 0.75rem; align-items: center; }
.panel, .tiles > div { border: var(--border); border-radius: 11px; background: var(--surface); }
.panel { overflow-x: auto; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); gap: 0.75rem; margin: 1rem 0 0.5rem; }
.tiles > div { padding: 0.75rem 1rem; }
.tiles dd { margin: 0; }
.tiles dt + dd { font-size: 1.375rem; font-weight: 600; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.5rem 1rem; text-align: left; }
td, .case + .case { border-top: var(--border); }
.name { overflow-wrap: normal; }
.figure { text-align: right; white-space: nowrap; }
summary { cursor: pointer; }
.case > summary { padding: 0.5rem 1rem; }
.case > summary:hover { background: var(--sunken); }
.case > summary .badge { float: right; margin: 0.0625rem 0 0 0.75rem; }
.cells { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0.75rem;
  padding: 0.25rem 1rem 1rem; }
article { min-width: 0; padding: 0.75rem; border: var(--border); border-radius: 7px; }
article ul { margin: 0.5rem 0; padding: 0; list-style: none; }
article li { display: flex; gap: 0.375rem; }
article .row { flex-wrap: nowrap; justify-content: space-between; }
pre { max-height: 24rem; margin: 0.5rem 0; padding: 0.5rem 0.75rem; overflow-y: auto; border-radius: 4px;
  background: var(--sunken); font: 0.8125rem/1.5 var(--mono); white-space: pre-wrap; }
label { display: inline-block; margin-bottom: 0.5rem; cursor: pointer; }
input { accent-color: var(--accent); }
main:has(#failures:checked) .case.passing { display: none; }
@media (width < 40rem) {
  th, td { padding: 0.5rem; font-size: 0.8125rem; }
  .cells, .case > summary { padding-inline: 0.5rem; }
}
`;
