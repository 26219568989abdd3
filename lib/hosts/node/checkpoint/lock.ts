import { once } from 'node:events';
import { closeSync, constants, fstatSync, openSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { runError } from '../../../errors/error.js';
import { ioError } from '../io-error.js';

/** On macOS and the BSDs, `open` takes the lock that `flock` would. Node has no name for the flag. */
const O_EXLOCK = 0x20;

/** Keeps other processes out of a folder, and gives the way to let go. The system holds the lock, so it dies with its owner. */
export async function lockFolder(path: string): Promise<() => void> {
  try {
    if (process.platform === 'win32')
      return await holdName('\\\\.\\pipe\\', statSync(path, { bigint: true }));
    if (process.platform !== 'linux') {
      const locked = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | O_EXLOCK);
      return () => closeSync(locked);
    }
    return await lockOnLinux(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EAGAIN') throw ioError(error, 'write', path);
    throw runError('CHECKPOINT_LOCKED', 'Another process is using these checkpoints.', { source: path });
  }
}

async function lockOnLinux(path: string): Promise<() => void> {
  // While the folder is open, no other can be given its number.
  const folder = openSync(path, 'r');
  try {
    const release = await holdName('\0', fstatSync(folder, { bigint: true }));
    return () => {
      release();
      closeSync(folder);
    };
  } catch (error) {
    closeSync(folder);
    throw error;
  }
}

/** Node has no `flock`. A local socket's name, which is no file, also has one owner at a time. */
async function holdName(space: string, { dev, ino }: { dev: bigint; ino: bigint }): Promise<() => void> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen({ path: `${space}sqlx-checkpoint-${dev}-${ino}`, exclusive: true }), 'listening');
  server.unref();
  return () => server.close();
}
