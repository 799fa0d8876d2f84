# A GitLab CI component: one job that runs a command under `whyred run`. See docs/ci.md.
spec:
  inputs:
    command:
      description: What to run, as a shell would
    job:
      description: The job's name. Define a job of that name too, to give it an image, rules or anything else
      default: build
    stage:
      default: test
    release:
      description: The address of a whyred release's files. Not needed where the image has whyred
      default: ""
---
"$[[ inputs.job ]]":
  stage: $[[ inputs.stage ]]
  variables:
    WHYRED_COMMAND:
      value: $[[ inputs.command ]]
      expand: false
    WHYRED_RELEASE: $[[ inputs.release ]]
  script:
    - |
      # Beside the checkout, so that the build sees none of it and after_script does.
      export WHYRED_INSTALL_DIR="$CI_PROJECT_DIR.tmp/whyred"
      export PATH="$PATH:$WHYRED_INSTALL_DIR"
      mkdir -p "$WHYRED_INSTALL_DIR"
      rm -f "$WHYRED_INSTALL_DIR/build.log"
      if ! command -v whyred >/dev/null && [ -n "$WHYRED_RELEASE" ]; then
        (curl -fsSL "$WHYRED_RELEASE/install.sh" || wget -qO- "$WHYRED_RELEASE/install.sh") | sh || true
      fi
      shell=$(command -v bash || echo sh)
      if command -v whyred >/dev/null; then
        whyred run --log "$WHYRED_INSTALL_DIR/build.log" -- "$shell" -ec "$WHYRED_COMMAND"
      else
        echo "whyred is not installed, so this job will have no report. Give the component a release."
        "$shell" -ec "$WHYRED_COMMAND"
      fi
  after_script:
    - |
      export PATH="$PATH:$CI_PROJECT_DIR.tmp/whyred"
      log="$CI_PROJECT_DIR.tmp/whyred/build.log"
      if [ -f "$log" ]; then
        whyred report "$log"
        whyred html "$log" --mask-secrets -o whyred.html
      fi
  artifacts:
    when: always
    paths: [whyred.html]
    expose_as: whyred
