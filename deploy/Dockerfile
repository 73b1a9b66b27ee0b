# A game's server, from a project as `sameluck new --lang ts` lays it out.

FROM node:22-slim AS build
WORKDIR /game
COPY . .
RUN npm ci && npm run build && cp node_modules/sameluck-linux-*/sameluck build/

# The package must hold the static binary, since this image may have an older C library than yours.
# Node stays, since it runs the rules. The binary brings its own time zones.
FROM node:22-slim
COPY --from=build /game/build/sameluck /usr/local/bin/sameluck
COPY --from=build /game/build/rules.js /srv/rules.js
COPY --from=build /game/dist /srv/dist
USER node
RUN mkdir -p /home/node/data
VOLUME /home/node/data
WORKDIR /srv
ENV SAMELUCK_DB=sqlite:/home/node/data/scores.db SAMELUCK_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["sameluck"]
CMD ["serve", "--game", "rules.js", "--static", "dist"]
