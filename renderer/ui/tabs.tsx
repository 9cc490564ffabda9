interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; name: string }[];
  current: Id;
  onChange: (id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, current, onChange }: TabsProps<Id>) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ id, name }) => (
        <button key={id} type="button" aria-current={id === current} onClick={() => onChange(id)}>
          {name}
        </button>
      ))}
    </nav>
  );
}
