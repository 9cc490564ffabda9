export interface LocalFile {
  file: File;
  /** From the chosen or dropped folder down, since a folder's name can name a run. */
  path: string;
}

type PickerOptions = Partial<Pick<HTMLInputElement, 'accept' | 'multiple' | 'webkitdirectory'>>;

/** Opens the browser's file picker. Empty if cancelled. */
export async function chooseFiles(options: PickerOptions): Promise<LocalFile[]> {
  const input = Object.assign(document.createElement('input'), options, {
    type: 'file',
    hidden: true,
  });
  // Safari may collect a detached input while its picker is open.
  document.body.append(input);
  await new Promise((resolve) => {
    input.addEventListener('change', resolve);
    input.addEventListener('cancel', resolve);
    input.click();
  });
  input.remove();
  return [...(input.files ?? [])].map((file) => ({
    file,
    path: file.webkitRelativePath || file.name,
  }));
}

/** Lists a drop, folders included. It takes the items at once, as they expire with the event. */
export async function droppedFiles(drop: DataTransfer): Promise<LocalFile[]> {
  const listings = [...drop.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(listings)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<LocalFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const listings: LocalFile[][] = [];
  // A reader gives at most 100 entries at a time.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (children.length === 0) return listings.flat();
    listings.push(...(await Promise.all(children.map(filesUnder))));
  }
}
