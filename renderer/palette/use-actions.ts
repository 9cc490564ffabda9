import { useEffect, useId } from 'react';
import { create } from 'zustand';

/** Something that the user can do. Menus, buttons, keys and the palette all run actions. */
export interface Action {
  name: string;
  run: () => void;
  /** Shown in the palette. Passing the action to `useKeys` sets it. */
  key?: string;
}

/** A falsy member is an action that does not apply just now. */
type Offer = (Action | false | null | undefined)[];

/** The actions that each mounted component offers, by the component's id. */
const useOffers = create<ReadonlyMap<string, Offer>>(() => new Map());

/** Puts these actions in the command palette for as long as the component shows. */
export function useActions(actions: Offer): void {
  const id = useId();
  useEffect(() => useOffers.setState((offers) => new Map(offers).set(id, actions), true));
  useEffect(
    () => () =>
      useOffers.setState((offers) => new Map([...offers].filter(([key]) => key !== id)), true),
    [id],
  );
}

/** What the components on screen offer, each name once. A screen that is still loading adds more. */
export function useOfferedActions(): Action[] {
  const actions = [...useOffers().values()].flat().flatMap((action) => action || []);
  return actions.filter(({ name }, index) => actions.findIndex((a) => a.name === name) === index);
}
