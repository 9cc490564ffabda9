/** Opens the browser's print dialog on a self-contained page, in a frame that runs no script. */
export async function printPage(html: string): Promise<void> {
  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-same-origin', 'allow-modals');
  frame.srcdoc = html;
  frame.inert = true;
  // Not `display: none`, under which some browsers print a blank sheet.
  frame.style.cssText = 'position: fixed; width: 0; height: 0; border: 0';
  await new Promise((resolve) => {
    frame.addEventListener('load', resolve);
    document.body.append(frame);
  });
  frame.contentWindow?.addEventListener('afterprint', () => setTimeout(() => frame.remove()));
  frame.contentWindow?.print();
}
