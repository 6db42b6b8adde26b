/** How a program takes a secret on its command line. Long flags with a telling name, such as `--password`, need no entry. */
export interface Client {
  /** The subcommand without which the flags mean something else. */
  after?: RegExp;
  /** Flags whose value, joined to them or in the next word, is a secret. */
  flags?: string[];
  /** Flags whose value is a secret only if joined to them. */
  joined?: string[];
  /** Flags whose value is `user:password` or `user%password`. */
  logins?: string[];
  /** Flags whose value is a list of cookies. */
  cookies?: string[];
  /** Matches the words up to an argument that is a secret. */
  argument?: RegExp;
  /** Matches the words of a command that reads a secret from its input. */
  reads?: RegExp;
  /** Its commands take a name and then a value: `config set NAME VALUE`. */
  sets?: true;
}

const LOGIN = /^(?:login|auth)$/;

const TABLE: [programs: string, client: Client][] = [
  [
    'mysql mysqldump mysqladmin mysqlimport mysqlsh mysqlcheck mysqlbinlog mariadb mariadb-dump mariadb-admin',
    { joined: ['-p'], argument: /admin .*\bpassword$/ },
  ],
  ['7z 7za 7zz rar unrar', { joined: ['-p', '-hp'] }],
  [
    'mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell sshpass rabbitmqadmin influx ncftpput ncftpget xfreerdp',
    { flags: ['-p', '/p:'] },
  ],
  ['redis-cli valkey-cli keydb-cli redis-benchmark', { flags: ['-a', '--pass'], argument: / AUTH$/i, sets: true }],
  ['sqlcmd bcp osql isql tsql zip unzip zipcloak mosquitto_pub mosquitto_sub ipmitool', { flags: ['-P'] }],
  ['ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami', { flags: ['-w'] }],
  ['ldappasswd slappasswd', { flags: ['-w', '-s'] }],
  [
    'curl',
    {
      logins: ['-u', '--user', '-U', '--proxy-user', '-E', '--cert'],
      flags: ['--oauth2-bearer', '--pass'],
      cookies: ['-b', '--cookie'],
    },
  ],
  ['http https xh', { logins: ['-a', '--auth'] }],
  ['ab', { logins: ['-A', '-P'] }],
  ['lftp etcdctl', { logins: ['-u', '--user'] }],
  ['smbclient rpcclient smbget', { logins: ['-U', '--user'] }],
  ['docker podman nerdctl buildah skopeo helm oras crane oc cf', { after: LOGIN, flags: ['-p'], logins: ['--creds'] }],
  ['az', { after: /^(?:login|sql|postgres|mysql|secret)$/, flags: ['-p', '--value'] }],
  ['twine jarsigner', { flags: ['-p', '-storepass', '-keypass'] }],
  [
    'keytool',
    { flags: ['-storepass', '-keypass', '-srcstorepass', '-deststorepass', '-srckeypass', '-destkeypass', '-new'] },
  ],
  ['openssl', { flags: ['-k', '-K', '-hmac'], argument: / passwd(?: -\w+)*$/ }],
  ['ssh-keygen', { flags: ['-N', '-P'] }],
  ['security', { after: /^(?:add-\w+-password|\w+-keychain|import)$/, flags: ['-w', '-p', '-P'] }],
  ['snmpwalk snmpget', { flags: ['-c', '-A', '-X'] }],
  ['plink pscp psftp putty', { flags: ['-pw'] }],
  ['useradd usermod', { flags: ['-p'] }],
  ['nuget dotnet', { after: /^(?:push|user-secrets)$/, flags: ['-k', '-ApiKey'], sets: true }],
  [
    'htpasswd',
    {
      argument: /^(?=.* -\w*b)(?:\S+(?: -\S+)* -\w*n\w*(?: -\S+)*|(?!.* -\w*n)\S+(?: -\S+)+ [^\s-]\S*) [^\s-]\S*$/,
      reads: / -\w*i/,
    },
  ],
  ['rabbitmqctl', { argument: / (?:add_user|change_password|authenticate_user) \S+$/ }],
  ['mc', { argument: / (?:alias set|config host add) \S+ \S+ \S+$/ }],
  ['net', { argument: /^net user \S+$| \/user:\S+$/ }],
  ['nmcli', { argument: / (?:password|wifi-sec\.psk)$/ }],
  ['wpa_passphrase', { argument: /^\S+ \S+$/ }],
  ['ngrok', { argument: / (?:add-)?authtoken$/, logins: ['--basic-auth'] }],
  ['vault', { argument: / (?:login|unseal)$/ }],
  ['ConvertTo-SecureString', { argument: /^\S+(?: -AsPlainText| -Force)*(?: -String)?$/, reads: /AsPlainText/ }],
  ['sudo', { reads: /^sudo(?: -\w+)* -[a-z]*S/ }],
  ['chpasswd kinit smbpasswd cryptsetup', { reads: /./ }],
  ['passwd', { reads: /^passwd / }],
  ['gh', { after: /^secret$/, flags: ['-b', '--body'], reads: / secret set|--with-token/ }],
  ['aws', { after: /^(?:secretsmanager|ssm|configure)$/, flags: ['--secret-string'], sets: true }],
  [
    'gcloud wrangler vercel firebase',
    { reads: / secrets?[ :](?:create|put|set|versions add)| env add \S*(?:KEY|TOKEN|SECRET|PASS)/, sets: true },
  ],
  ['npm yarn pnpm git pulumi doppler netlify heroku railway poetry bundle composer glab circleci setx', { sets: true }],
];

export const CLIENTS = new Map(
  TABLE.flatMap(([programs, client]) => programs.split(' ').map((name) => [name, client])),
);

/** Any program with one of these reads a secret from its input. */
export const READS_SECRET =
  /--(?:password|passphrase|token)-(?:stdin|fd)|--with-token|-pass(?:in)? stdin| secret create /;
