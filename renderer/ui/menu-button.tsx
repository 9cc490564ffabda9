import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Menu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';

interface MenuButtonProps {
  look?: 'plain' | 'primary' | 'quiet';
  items: { name: string; run: () => void }[];
  children: ReactNode;
}

export function MenuButton({ look = 'plain', items, children }: MenuButtonProps) {
  return (
    <MenuTrigger>
      <Button className={`button ${look}`}>
        {children}
        <ChevronDown />
      </Button>
      <Popover className="popover" placement="bottom end" offset={4}>
        <Menu className="menu">
          {items.map(({ name, run }) => (
            <MenuItem key={name} onAction={run}>
              {name}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
