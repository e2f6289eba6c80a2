import { getSystemErrorMap } from 'node:util';
import { messageOf, UserError } from '../lib/errors.js';

/** Names the file that the person gave, where Node names a system call and perhaps a draft. */
export function fileError(verb: 'read' | 'write', file: string, error: unknown): UserError {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return new UserError(`Cannot ${verb} ${file}: ${getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)}.`);
}

/** For `catch`. */
export const cannotWrite = (file: string) => (error: unknown) => {
  throw fileError('write', file, error);
};
