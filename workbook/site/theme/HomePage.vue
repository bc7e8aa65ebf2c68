<!-- The home page. Its run, its milestones and its figures all come from the workbook. -->

<script setup>
import { withBase } from 'vitepress'
import { cards, run, tours } from './home.json'

const to = (page) => withBase(`/${page}.html`)
const sum = (some) => some.reduce((total, { lines }) => total + lines, 0)
const share = (some) => `${(100 * sum(some)) / sum(cards)}%`
const kindOf = (line) => ({ $: 'command', '●': 'call' })[line[0]]
</script>

<template>
  <main class="home">
    <header>
      <div>
        <p class="formula">agent = model + tools + loop</p>
        <h1>Learn how Claude Code works by <em>writing one</em></h1>
        <p class="lead">
          Build a coding agent in TypeScript, one layer at a time. Tests grade each task against a
          fake of the Claude API, so you need no API key.
        </p>
        <p class="home-actions">
          <a class="primary" :href="to('first-agent')">See a whole agent</a>
          <a :href="to('start')">Set up the workbook</a>
        </p>
      </div>
      <figure class="terminal">
        <pre tabindex="0"><span v-for="(line, at) in run" :key="at" :class="kindOf(line)">{{ line }}</span></pre>
        <figcaption>A real run of the third milestone, on the rule-based practice model</figcaption>
      </figure>
    </header>

    <section>
      <h2>Ten milestones, one loop</h2>
      <p>
        The milestones are the main path. Each is a whole agent, with a few tasks left for you. The
        loop that you write in m1 never changes again. The bars show how the agent grows around it.
      </p>
      <ol class="milestones">
        <li v-for="(card, at) in cards" :key="card.id">
          <a :href="to(`lessons/${card.folder}`)">
            <b>{{ card.id }}</b>
            <h3>{{ card.title }}</h3>
            <p>{{ card.summary }}</p>
            <small>{{ card.tasks }} tasks · +{{ card.lines }} lines</small>
            <span class="growth">
              <span :style="{ width: share(cards.slice(0, at)) }" />
              <span :style="{ width: share([card]) }" />
            </span>
          </a>
        </li>
      </ol>
    </section>

    <section>
      <h2>Two more tracks</h2>
      <ul class="tracks">
        <li>
          <a :href="to('from-scratch')">
            <b>s0 to s9</b>
            <h3>From scratch</h3>
            <p>Write a second agent from an empty file, in any language.</p>
          </a>
        </li>
        <li>
          <a :href="to('electives')">
            <b>e1 to e8</b>
            <h3>Electives</h3>
            <p>After m9, write whole features from a brief, such as plan mode and a sandbox.</p>
          </a>
        </li>
      </ul>
    </section>

    <section>
      <h2>See every request</h2>
      <p>Step through each request that an agent sent, and watch its context fill.</p>
      <ul class="tours">
        <li v-for="tour in tours" :key="tour.id">
          <a :href="to(`traces/${tour.id}`)">
            <b>{{ tour.id }}</b>
            <h3>{{ tour.title }}</h3>
          </a>
        </li>
      </ul>
      <img
        src="/images/trace.png"
        loading="lazy"
        alt="A trace: a chart of the context at each request, above one request in detail"
      >
    </section>
  </main>
</template>
