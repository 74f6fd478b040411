import { dirname, extname, join } from 'node:path';

const JAVASCRIPT = ['.ts', '.js', '.mts', '.mjs', '.cts', '.cjs', '.tsx', '.jsx'];
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["'`](\.\.?(?:\/[^"'`\n]*)?)["'`]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^()]*\)|(?:[\w., \t*]|\\\r?\n)+)/gm;

function javascriptImports(path: string, code: string): string[] {
  return [...code.matchAll(RELATIVE_IMPORT)].flatMap(([, specifier = '']) => {
    const target = join(dirname(path), specifier);
    // TypeScript lets `./app.js` stand for `./app.ts`.
    const stems = [target.replace(/\.[cm]?js$/, ''), join(target, 'index')];
    return [target, ...stems.flatMap((stem) => JAVASCRIPT.map((ending) => stem + ending))];
  });
}

/** Importing `a.b` also runs the package `a`. */
function moduleFiles(root: string, module: string): string[] {
  const names = module.split('.').filter(Boolean);
  const stems = names.map((_, index) => join(root, ...names.slice(0, index + 1)));
  return stems.flatMap((stem) => [`${stem}.py`, join(stem, '__init__.py')]);
}

function pythonImports(path: string, code: string, roots: string[]): string[] {
  return [...code.matchAll(PYTHON_IMPORT)].flatMap(([, dots, parent = '', listed = '']) => {
    const starts = dots ? [join(path, ...Array.from(dots, () => '..'))] : [dirname(path), ...roots];
    const modules = [parent, ...(listed.match(/[\w.]+/g) ?? []).map((name) => `${parent}.${name}`)];
    const files = starts.flatMap((start) => modules.flatMap((module) => moduleFiles(start, module)));
    return dots ? [...files, ...starts.map((start) => join(start, '__init__.py'))] : files;
  });
}

export const isCode = (path: string): boolean => ['.py', '.sh', ...JAVASCRIPT].includes(extname(path));

/** Every path that the imports of a file may mean. Most do not exist. Python also searches `roots`. */
export function possibleImports(path: string, code: string, roots: string[]): string[] {
  return extname(path) === '.py' ? pythonImports(path, code, roots) : javascriptImports(path, code);
}
