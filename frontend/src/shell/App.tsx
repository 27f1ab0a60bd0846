import { Link, Redirect, Route, Switch } from "wouter";
import { ProjectKey, useSession } from "../api/queries";
import { Messages } from "../parts/messages";
import { Title, Waiting } from "../parts/parts";
import { SignIn, SignOut } from "./SignIn";
import { Workbench } from "./Workbench";

export function App() {
  const { data: session, error } = useSession();
  if (!session) return <Waiting error={error} />;
  if (session.user === null) return <SignIn />;
  const [only, second] = session.projects;
  return (
    <>
      <Switch>
        {session.projects.map(({ key }) => (
          <Route key={key} path={`/p/${key}`} nest>
            <ProjectKey value={key}>
              <Workbench key={key} user={session.user ?? ""} />
            </ProjectKey>
          </Route>
        ))}
        <Route>
          {only && !second ? (
            <Redirect to={`/p/${only.key}`} replace />
          ) : (
            <main className="gate">
              <Title>Projects</Title>
              {!only && <p>No project is open to you. Ask whoever runs this server.</p>}
              <ul className="projects">
                {session.projects.map(({ key, title }) => (
                  <li key={key}>
                    <Link href={`/p/${key}`}>{title}</Link>
                  </li>
                ))}
              </ul>
              {session.user && <SignOut user={session.user} hasText />}
            </main>
          )}
        </Route>
      </Switch>
      <Messages />
    </>
  );
}
