// A process that is ended while it is busy runs no exit handler, so the thread that ends it removes these paths.

export interface PathChange {
  path: string;
  isTemporary: boolean;
}

const paths = new Set<string>();
let watcher: ((change: PathChange) => void) | undefined;

/** `path` is absolute. Gives the function to call once it has been removed, or is to stay. */
export function noteTemporaryPath(path: string): () => void {
  paths.add(path);
  watcher?.({ path, isTemporary: true });
  return () => void (paths.delete(path) && watcher?.({ path, isTemporary: false }));
}

export function watchTemporaryPaths(listener: (change: PathChange) => void): void {
  watcher = listener;
  for (const path of paths) listener({ path, isTemporary: true });
}
