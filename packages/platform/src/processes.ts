import { fields } from '@vibe-replay/model';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return fields(error).code === 'EPERM';
  }
}
