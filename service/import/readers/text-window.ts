/** The unread part of a stream of text, with its line number. */
export class TextWindow {
  text = '';
  position = 0;
  line = 1;
  /** The spaces before the position, or null if more than spaces precede it on its line. */
  indent: string | null = '';
  /** Why the stream ended early. The text before that point is still usable. */
  failure: unknown;
  private nextBreak = -1;
  private readonly chunks: AsyncIterator<string>;

  constructor(chunks: AsyncIterator<string>) {
    this.chunks = chunks;
  }

  get unread(): number {
    return this.text.length - this.position;
  }

  /** Doubles the unread text, so that scanning a long record afresh stays linear overall. */
  async grow(limit: number): Promise<boolean> {
    const before = this.unread;
    const pieces = [this.text.slice(this.position)];
    let length = before;
    try {
      while (length <= Math.min(2 * before, limit)) {
        const chunk = await this.chunks.next();
        if (chunk.done) break;
        pieces.push(chunk.value);
        length += chunk.value.length;
      }
    } catch (error) {
      this.failure = error;
    }
    if (length === before) return false;
    this.text = pieces.join('');
    this.position = 0;
    this.nextBreak = -1;
    return true;
  }

  /** Inserts text before the unread part. The text must have no line break. */
  prepend(text: string): void {
    this.text = text + this.text.slice(this.position);
    this.position = 0;
    this.nextBreak = -1;
  }

  moveTo(position: number): void {
    let lineStart = this.position;
    for (;;) {
      if (this.nextBreak < lineStart) {
        const found = this.text.indexOf('\n', lineStart);
        this.nextBreak = found === -1 ? this.text.length : found;
      }
      if (this.nextBreak >= position) break;
      lineStart = this.nextBreak + 1;
      this.line += 1;
      this.indent = '';
    }
    if (this.indent !== null) {
      const passed = this.text.slice(lineStart, position);
      this.indent = /^[ \t]*$/.test(passed) ? this.indent + passed : null;
    }
    this.position = position;
  }

  /** Moves to the next match of a global pattern, or to the end if there is none. */
  async seek(pattern: RegExp): Promise<boolean> {
    for (;;) {
      pattern.lastIndex = this.position;
      const match = pattern.exec(this.text);
      if (match) {
        this.moveTo(match.index);
        return true;
      }
      // A match may begin in the last few characters and end in the next piece.
      this.moveTo(Math.max(this.position, this.text.length - OVERLAP));
      if (!(await this.grow(OVERLAP))) {
        this.moveTo(this.text.length);
        return false;
      }
    }
  }
}

const OVERLAP = 1024;
