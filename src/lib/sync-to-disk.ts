import { closeSync, fstatSync, fsyncSync, openSync } from 'node:fs';

/** Waits until an open file or folder is on the disk. Windows cannot sync a folder. */
export function syncDescriptor(descriptor: number): void {
  if (process.platform !== 'win32' || !fstatSync(descriptor).isDirectory()) fsyncSync(descriptor);
}

/** A file's new name outlasts a power cut only once its folder is synced. */
export function syncPath(path: string): void {
  // Windows syncs only what is open for writing.
  const descriptor = openSync(path, process.platform === 'win32' ? 'r+' : 'r');
  try {
    syncDescriptor(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
