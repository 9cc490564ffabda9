import { type CSSProperties, useMemo, useState } from 'react';
import { dataUrlOf } from './embedded-images.ts';
import { type Block, DEEPEST_INDENT } from './layout.ts';
import { FieldName, Passage } from './passage.tsx';
import { FramedPicture } from './picture.tsx';
import { type Piece, pieceText } from './pieces.ts';
import { VisibleText } from './visible-text.tsx';

const DRAWN_AT_ONCE = 100_000;

function EmbeddedImage({ piece, step }: { piece: Piece; step: number }) {
  const shot = useMemo(
    () => ({ step, image: { dataUrl: dataUrlOf(pieceText(piece)) } }),
    [piece, step],
  );
  // Base64 that is not a valid image is shown as text, so that words disguised as an image cannot
  // vanish.
  const [isBroken, setBroken] = useState(false);
  if (isBroken && piece.end - piece.start <= DRAWN_AT_ONCE)
    return <Passage piece={piece} step={step} />;
  return (
    <figure>
      <FramedPicture shot={shot} onBroken={() => setBroken(true)} />
      <figcaption className="aside">
        {(piece.end - piece.start).toLocaleString('en')} characters of base64. Raw text shows them.
      </figcaption>
    </figure>
  );
}

function Value({ piece, step }: { piece: Piece; step: number }) {
  const { value, isText, change, before } = piece.row;
  return (
    <div
      className="field-value"
      data-literal={!isText || undefined}
      data-empty={value?.text === '' || undefined}
      data-change={before === undefined ? change : 'replaced'}
    >
      {before !== undefined && (
        <del>
          <VisibleText text={before} />
        </del>
      )}
      {piece.isImage && <EmbeddedImage piece={piece} step={step} />}
      {value && !piece.isImage && <Passage piece={piece} step={step} />}
    </div>
  );
}

export function FieldList({ block: { pieces, nameWidth, step } }: { block: Block }) {
  return (
    <div
      className={nameWidth > 0 ? 'field-list' : 'spacer'}
      style={{ '--names': `${nameWidth}ch` } as CSSProperties}
    >
      {pieces.map((piece, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names repeat, and rows never move
        <div key={index}>
          {nameWidth > 0 && (
            <div
              className="field-name"
              style={{ paddingInlineStart: `${2 * Math.min(piece.row.depth, DEEPEST_INDENT)}ch` }}
            >
              {piece.start === 0 && <FieldName piece={piece} />}
            </div>
          )}
          <Value piece={piece} step={step} />
        </div>
      ))}
    </div>
  );
}
