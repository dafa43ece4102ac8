//! The list of all rules.

/// Hands the list to the macro `$generate`: `code` makes the enum of it, and `rules` the functions.
///
/// A line names a module of `rules/`, whose `check` function is the rule, and the codes that it
/// reports, each with its name and its default level. The page of a code is `rules/pages/NAME.md`.
/// The order decides only which of two findings of one level is printed first.
macro_rules! with_rules {
    ($generate:ident $($more:tt)*) => {
        $generate! {
            render_failed: BadInput "bad-input" Error, RenderFailed "render-failed" Error;
            api_server:
                InvalidYaml "invalid-yaml" Error,
                NotAnObject "not-an-object" Error,
                UnservedApi "unserved-api" Error,
                UnknownField "unknown-field" Error,
                DuplicateKey "duplicate-key" Error,
                WrongType "wrong-type" Error,
                InvalidQuantity "invalid-quantity" Error,
                InvalidBase64 "invalid-base64" Error,
                MissingField "missing-field" Error,
                InvalidName "invalid-name" Error,
                InvalidValue "invalid-value" Error,
                ConflictingFields "conflicting-fields" Error,
                DuplicateValue "duplicate-value" Error,
                SelectorMismatch "selector-mismatch" Error,
                UnknownReference "unknown-reference" Error,
                RuleFailed "rule-failed" Error,
                InstallFails "install-fails" Error,
                PodsRefused "pods-refused" Error,
                MissingCrd "missing-crd" Note,
                UncheckedRule "unchecked-rule" Note;
            admission:
                PodSecurity "pod-security" Error,
                LimitRange "limit-range" Error,
                ResourceQuota "resource-quota" Error,
                PolicyDenied "policy-denied" Error,
                AdmissionWarning "admission-warning" Warning,
                UncheckedPolicy "unchecked-policy" Note;
            nearest_version: NearestVersion "nearest-version" Note;
            unchecked_input: UncheckedInput "unchecked-input" Note;
            no_objects: NoObjects "no-objects" Note;

            boolean_key: BooleanKey "boolean-key" Warning;
            unread_value: UnreadValue "unread-value" Warning;
            ignored_null: IgnoredNull "ignored-null" Warning;
            definition_collision: DefinitionCollision "definition-collision" Warning;
            wrong_value: WrongValue "wrong-value" Warning;
            undeclared_value: UndeclaredValue "undeclared-value" Warning;
            swallowed_value: SwallowedValue "swallowed-value" Warning;
            unused_default: UnusedDefault "unused-default" Note;
            wrong_context: WrongContext "wrong-context" Warning;
            undefined_template: UndefinedTemplate "undefined-template" Warning;
            missing_file: MissingFile "missing-file" Warning;
            joined_lines:
                JoinedLines "joined-lines" Warning,
                MissingSeparator "missing-separator" Warning;
            wrong_indent: WrongIndent "wrong-indent" Warning;
            wrong_argument:
                WrongArgument "wrong-argument" Warning,
                LeakingMerge "leaking-merge" Warning;
            unknown_builtin: UnknownBuiltin "unknown-builtin" Warning;
            false_as_text: FalseAsText "false-as-text" Warning;
            version_suffix: VersionSuffix "version-suffix" Warning;

            duplicate_object: DuplicateObject "duplicate-object" Warning;
            unknown_hook: UnknownHook "unknown-hook" Warning;
            exponent_number: ExponentNumber "exponent-number" Warning;
            go_notation: GoNotation "go-notation" Warning;
            unquoted_version: UnquotedVersion "unquoted-version" Warning;
            format_error: FormatError "format-error" Warning;
            unexpanded_template: UnexpandedTemplate "unexpanded-template" Warning;
            runtime:
                InvalidImage "invalid-image" Warning,
                UnexpandedVariable "unexpanded-variable" Warning,
                RootUser "root-user" Warning,
                WrongUnit "wrong-unit" Warning,
                InvalidFile "invalid-file" Warning,
                JoinedItems "joined-items" Warning;

            references:
                MissingObject "missing-object" Warning,
                MissingKey "missing-key" Warning,
                UnmatchedSelector "unmatched-selector" Warning,
                BroadSelector "broad-selector" Warning,
                UnknownPort "unknown-port" Warning,
                UnknownHost "unknown-host" Warning,
                WrongNamespace "wrong-namespace" Warning,
                MissingRequest "missing-request" Warning,
                UnusedAccount "unused-account" Warning;
            missed_lookup: MissedLookup "missed-lookup" Warning;
            blocks_upgrades: BlocksUpgrades "blocks-upgrades" Warning;
            crd_order: CrdOrder "crd-order" Warning;
            argo_cd:
                TooLargeToApply "too-large-to-apply" Error,
                RegeneratedSecret "regenerated-secret" Warning;

            placement:
                UnschedulablePod "unschedulable-pod" Error,
                UnboundClaim "unbound-claim" Error,
                MissingClaim "missing-claim" Error,
                OrderDependent "order-dependent" Warning,
                HeldPod "held-pod" Warning,
                IgnoredVolume "ignored-volume" Warning,
                StrandedVolume "stranded-volume" Warning,
                SharedClaim "shared-claim" Warning,
                HookOrder "hook-order" Warning,
                ClusterNeeds "cluster-needs" Note;
            $($more)*
        }
    };
}

/// The same list, and the codes of the policy and of a diff of two releases.
macro_rules! with_codes {
    ($generate:ident) => {
        $crate::registry::with_rules! {
            $generate
            policy: BadComment "bad-comment" Warning, StaleBaseline "stale-baseline" Note;
            diff:
                ImmutableField "immutable-field" Error,
                OwnershipClash "ownership-clash" Error,
                UpgradeFails "upgrade-fails" Error,
                DataLoss "data-loss" Error,
                MayBeRefused "may-be-refused" Warning,
                IgnoredChange "ignored-change" Warning,
                DroppedValue "dropped-value" Warning,
                RestartByOrder "restart-by-order" Note;
        }
    };
}

pub(crate) use with_codes;
pub(crate) use with_rules;
