// The floor: read a session and parse each line, keeping nothing.
import { createReadStream } from 'node:fs';

let held = Buffer.alloc(0);
for await (const chunk of createReadStream(process.argv[2], { highWaterMark: 1 << 20 })) {
  held = Buffer.concat([held, chunk]);
  for (let end = held.indexOf(10); end >= 0; end = held.indexOf(10)) {
    if (end > 0) JSON.parse(held.toString('utf8', 0, end));
    held = held.subarray(end + 1);
  }
}
