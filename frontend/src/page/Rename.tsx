import { useMutation } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { refreshProject } from "../api/cache";
import { answer, api } from "../api/client";
import { useProject } from "../api/queries";
import { Dialog } from "../parts/Dialog";
import { IconButton, Waiting } from "../parts/parts";

export function Rename({ id, name }: { id: number; name: string }) {
  const project = useProject();
  const [isOpen, setOpen] = useState(false);
  const rename = useMutation({
    mutationFn: (form: FormData) => {
      const params = { path: { project, page: id } };
      return answer(
        api.PATCH("/api/projects/{project}/pages/{page}", { params, body: { name: `${form.get("name")}` } }),
      );
    },
    onSuccess: () => refreshProject(project).then(() => setOpen(false)),
    meta: { showsItsError: true },
  });
  return (
    <>
      <IconButton label="Rename the page" className="bare quiet" onClick={() => setOpen(true)}>
        <Pencil />
      </IconButton>
      {isOpen && (
        <Dialog title="Rename the page" onClose={() => setOpen(false)}>
          <form className="row fields" action={(form) => rename.mutate(form)}>
            <label className="grow">
              Pages stand in the order of their names: 0012a comes after 0012.
              <input name="name" dir="auto" required defaultValue={name} />
            </label>
            <button type="submit" className="primary">
              Rename
            </button>
          </form>
          {rename.error && <Waiting error={rename.error} />}
        </Dialog>
      )}
    </>
  );
}
