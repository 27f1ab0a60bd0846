import { CircleHelp, Settings as Cog } from "lucide-react";
import { useState } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { useProjectView } from "../api/queries";
import { Review } from "../correction/Review";
import { FileDrop } from "../overview/AddFiles";
import { Overview } from "../overview/Overview";
import { PageScreen } from "../page/PageScreen";
import { IconButton } from "../parts/parts";
import { Audit } from "../screens/Audit";
import { Evaluation } from "../screens/Evaluation";
import { Export } from "../screens/Export";
import { Search } from "../screens/Search";
import { Settings } from "../screens/Settings";
import { Training } from "../screens/Training";
import { Help } from "./Help";
import { Jobs } from "./Jobs";
import { SaveState, SaveTroubles } from "./Saving";
import { SignOut } from "./SignIn";

const SCREENS = [
  ["/review", "Review", Review],
  ["/train", "Train", Training],
  ["/evaluate", "Evaluate", Evaluation],
  ["/audit", "Audit", Audit],
  ["/search", "Search", Search],
  ["/export", "Export", Export],
] as const;

export function Workbench({ user }: { user: string }) {
  const [path] = useLocation();
  const [showsHelp, setShowsHelp] = useState(false);
  const title = useProjectView().data?.title;
  const current = (isCurrent: boolean) => (isCurrent ? "page" : undefined);
  return (
    <div className="workbench">
      <header className="bar">
        <a className="skip" href="#main">
          Skip to the content
        </a>
        <Link href="~/" className="brand" title={title}>
          <img src="/static/icon.svg" alt="Reglet" />
          <span>{title}</span>
        </Link>
        <nav aria-label="Screens">
          <Link href="/" aria-current={current(path === "/" || path.startsWith("/pages"))}>
            Pages
          </Link>
          {SCREENS.map(([href, name]) => (
            <Link key={href} href={href} aria-current={current(path === href)}>
              {name}
            </Link>
          ))}
        </nav>
        <Jobs />
        <SaveState />
        <Link href="/settings" className="button bare" aria-label="Settings" title="Settings">
          <Cog />
        </Link>
        <IconButton label="Keys" className="bare" onClick={() => setShowsHelp(true)}>
          <CircleHelp />
        </IconButton>
        {user && <SignOut user={user} />}
      </header>
      <main id="main" tabIndex={-1}>
        <SaveTroubles />
        <Switch>
          <Route path="/" component={Overview} />
          <Route path="/pages/:page/:tab?">
            {({ page, tab }) => <PageScreen id={Number(page)} tab={tab} />}
          </Route>
          <Route path="/settings" component={Settings} />
          {SCREENS.map(([href, , screen]) => (
            <Route key={href} path={href} component={screen} />
          ))}
          <Redirect to="/" replace />
        </Switch>
        <FileDrop />
      </main>
      {showsHelp && <Help onClose={() => setShowsHelp(false)} />}
    </div>
  );
}
