import type { Warning } from '../../errors/warnings.js';
import type { StreamInput, StreamLayout } from '../../formats/format.js';
import { inputNamed } from '../../formats/index.js';
import type { Files } from '../host.js';
import { notesOf } from './layout.js';
import type { Split } from './split.js';

const TAIL_SIZE = 4096;

/** A source's last bytes, whichever threads have read its splits. */
export class Tail {
  private bytes = Buffer.alloc(0);

  /** Takes each split in its turn. For a source's last, it gives what the format has to say of that end. */
  follow(split: Split, files: Files | undefined): Warning[] {
    const { layout, options, file, name } = split.source;
    const { notesOnEnd } = inputNamed(layout.format) as StreamInput;
    if (!notesOnEnd || split.kind === 'part') return [];
    if (split.kind === 'bytes') {
      const earlier = split.isFirst ? [] : [this.bytes];
      this.bytes = Buffer.concat([...earlier, split.bytes.subarray(-TAIL_SIZE)]).subarray(-TAIL_SIZE);
    } else if (split.isLast && file && files) {
      const start = Math.max((layout as StreamLayout).start.offset, file.size - TAIL_SIZE);
      const room = Buffer.allocUnsafe(Math.max(0, file.size - start));
      this.bytes = room.subarray(0, files.read(file.handle, room, start));
    }
    if (!split.isLast) return [];
    return notesOf({ ...layout, notes: notesOnEnd(this.bytes, layout as StreamLayout, options) }, name);
  }
}
