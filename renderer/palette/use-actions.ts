import { useEffect, useRef } from 'react';

/** Something that the user can do. Menus, buttons, keys and the palette all take these. */
export interface Action {
  name: string;
  run: () => void;
  /** Shown in the palette. Passing the action to `useKeys` sets it. */
  key?: string;
}

/** A falsy member is an action that does not apply just now. */
type Offer = (Action | false | null | undefined)[];

const offers = new Set<{ current: Offer }>();

/** Puts these actions in the command palette for as long as the component shows. */
export function useActions(actions: Offer): void {
  const offer = useRef(actions);
  useEffect(() => {
    offer.current = actions;
  });
  useEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

/** What the components on screen offer, each name once. */
export function offeredActions(): Action[] {
  const actions = [...offers].flatMap(({ current }) => current.flatMap((action) => action || []));
  return actions.filter(({ name }, index) => actions.findIndex((a) => a.name === name) === index);
}
