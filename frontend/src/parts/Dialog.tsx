import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and gives it back. */
export function Dialog({ title, onClose, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      aria-labelledby={heading}
      onCancel={onClose}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div className="row">
        <h2 id={heading}>{title}</h2>
        <button type="button" className="bare last" aria-label="Close" onClick={onClose}>
          <X />
        </button>
      </div>
      {children}
    </dialog>
  );
}

export function Confirm({ action, onConfirm, ...dialog }: Props & { action: string; onConfirm: () => void }) {
  const confirm = () => {
    dialog.onClose();
    onConfirm();
  };
  return (
    <Dialog {...dialog}>
      <p>{dialog.children}</p>
      <div className="row">
        <button type="button" className="last" onClick={dialog.onClose}>
          Cancel
        </button>
        <button type="button" className="primary" onClick={confirm}>
          {action}
        </button>
      </div>
    </Dialog>
  );
}
