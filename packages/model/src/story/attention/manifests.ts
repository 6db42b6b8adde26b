import { baseName } from '../../text/paths.ts';

/** How one kind of manifest names a dependency. */
interface Manifest {
  file: RegExp;
  /** Its first group that matches is the name. */
  entry: RegExp;
  /** A line that opens a section, with the section's name as its first group that matches. */
  heading?: RegExp;
  /** The sections that list dependencies. A hunk may start inside one, so lines before any heading count too. */
  section?: RegExp;
}

const TOML_HEADING = /^\[+([^\]]+)\]+\s*$/;

const MANIFESTS: Manifest[] = [
  {
    file: /^(?:package|composer)\.json$/,
    entry: /^\s*"([@\w][\w./-]*)":\s*"(?:[\^~<>=]*\d+(?:\.[\dx*]|")|latest"|\*"|npm:|github:|catalog:)/,
    heading: /^\s*"([^"]+)":\s*[{[]\s*$/,
    section: /ependencies$|^require/,
  },
  {
    file: /^(?:Cargo\.toml|Pipfile)$/,
    entry: /^([\w-]+)\s*=\s*(?:"[\^~<>=]*[\d*]|\{.*\b(?:version|git)\s*=)/,
    heading: TOML_HEADING,
    section: /(?:dependencies|packages)$/,
  },
  {
    file: /^pyproject\.toml$/,
    entry: /^\s*"([A-Za-z][\w.-]*)(?:\[[\w, -]+\])?\s*[<>=~!]=?\s*\d|^([\w-]+)\s*=\s*(?:"[\^~*]|\{\s*version\s*=)/,
    heading: TOML_HEADING,
    section: /^project$|dependenc|^tool\.uv$/,
  },
  { file: /^requirements[\w.-]*\.(?:txt|in)$/, entry: /^([A-Za-z][\w.-]*)\s*(?:$|[[<>=~!;@#])/ },
  { file: /^go\.mod$/, entry: /^(?:require)?\s+([\w.-]+\.\w+\/\S+) v\d\S*\s*$/ },
  { file: /^Gemfile$|\.gemspec$/, entry: /^\s*(?:gem|\w+\.add_\w*dependency)[ (]["']([\w.-]+)["']/ },
  {
    file: /^pom\.xml$/,
    entry: /<artifactId>([\w.-]+)</,
    heading: /<(project|parent|dependency|plugin|exclusion|path)[ >]/,
    section: /^dependency$/,
  },
  {
    file: /^build\.gradle(?:\.kts)?$/,
    entry: /^\s*(?:api|kapt|ksp|\w*(?:[iI]mplementation|Only|Processor))[ (]+["'][\w.-]+:([\w.-]+)/,
  },
  { file: /\.[cf]sproj$/, entry: /<PackageReference Include="([\w.-]+)"/ },
  { file: /^mix\.exs$/, entry: /^\s*\{:(\w+),\s*(?:"[~>=\d]|git(?:hub)?:)/ },
  { file: /^pubspec\.yaml$/, entry: /^ {2}(\w+):\s*["']?\^\d/ },
  { file: /^Package\.swift$/, entry: /\.package\(url:\s*"[^"]*\/([\w-]+)(?:\.git)?"/ },
];

/** Fields that hold a version, and are no package. */
const NO_PACKAGE = /^(?:(?:\w+-)?version|edition|resolver|opt-level|node|npm|pnpm|yarn|vscode|php|python|ext-.*)$/i;

const manifestOf = (path: string): Manifest | undefined => MANIFESTS.find(({ file }) => file.test(baseName(path)));

export const isManifest = (path: string): boolean => manifestOf(path) !== undefined;

/** The dependencies that consecutive lines of a manifest name. */
export function dependenciesIn(path: string, lines: string[]): string[] {
  const { entry, heading, section } = manifestOf(path) ?? {};
  let isListing = true;
  return lines.flatMap((line) => {
    const opened = heading?.exec(line)?.[1];
    if (opened) isListing = !!section?.test(opened);
    const name = isListing && entry?.exec(line)?.slice(1).find(Boolean);
    return name && !NO_PACKAGE.test(name) ? name : [];
  });
}
